bits 64
SECTIONS equ 3
start:
	ret
