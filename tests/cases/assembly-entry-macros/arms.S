#ifdef SMALL
save_all:
	ret
#else
_GLOBAL(save_all)
	push	%rax
	ret
#endif
_GLOBAL(sleep)
sleep:
	ret
ENTRY(__copy)
WEAK(copy)
	ret
END(__copy)
NESTED(dispatch, 32, ra)
	jr	ra
