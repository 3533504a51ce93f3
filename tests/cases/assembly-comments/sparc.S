trap:	sethi	%hi(stack), %g1	! bang_comment
	call	handle, 0
	 nop	! another_one
.if ! QUIET
.endif
