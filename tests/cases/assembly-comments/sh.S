! dt is an instruction here, and data in NASM
spin:	dt	r6
	mov.l	@(SLOT,r4),r0	! counts_down
