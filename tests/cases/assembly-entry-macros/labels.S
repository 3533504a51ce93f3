C_ENTRY(first):
	call	one
C_ENTRY(second):
	call	two
	ret
FEXPORT(third)
	jal	three
