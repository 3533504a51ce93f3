; so does a semicolon
boot:	mov	r0, SIZE	; semi_comment
	bl	main
