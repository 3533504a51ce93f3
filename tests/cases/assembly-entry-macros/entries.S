SYM_FUNC_START(clear_page)
	call	prepare
again:
	jne	again
SYM_INNER_LABEL(clear_tail, SYM_L_GLOBAL)
	ret
SYM_FUNC_END(clear_page)
EXPORT_SYMBOL(clear_page)
SYM_FUNC_ALIAS(zero_page, clear_page)

	OPENING(by_pair)
	SAVE(state)
	jr	ra
	END(by_pair)

ENTRY(unended)
	ARM(bl helper)
L(inner):
	b	L(inner)
ENTRY(handlers)
	.long	unended
SYM_DATA_START(ticks)
	.quad	0
SYM_DATA_END(ticks)

.macro	make size
ENTRY(copy_\size)
.Lskip\@:
	jmp	.Lskip\@
.endm
.irp	bits, 8, 16
	make	\bits
.endr

function blend, export=1
	bl	mix
endfunc
	.long	blend
blend_func wide
