	.set	noreorder
entry:	la	$t0, counter	# hash_comment
	li	$a0, '#'; jal putchar
