load:	adrp	x0, table
	ldr	x1, [x0, #:lo12:table]
	eor	state.16b, state.16b, v1.16b
	tbz	x1, #READY, done
	b.eq	elsewhere
done:	ret
unused:	ret
