.macro	fill value
.rep	2
	nop
.endr
	.long	\value
.endm
