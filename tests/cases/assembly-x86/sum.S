#include <asm/linkage.h>
#define SLOT(n) (8 * (n))(%rsp)
#define TRACE call trace_step
	.equ	LIMIT, 64
	.set	STEP, LIMIT / 8
WIDTH = 4

.macro	spill reg:req, slot=0
	movq	\reg, SLOT(\slot)
	incq	slot(%rip)
.endm

	.text
	.globl	sum
	.type	sum, @function
sum:	# adds the words
	spill	%rbx, 1
	movl	$LIMIT, %ecx	# not_code
.Lnext:	addq	table(,%rcx,8), %rax
	decl	%ecx; jnz .Lnext
	jo	overflow
#ifdef CHECKED
	call	check_sum@PLT
#endif
	ret
overflow:
	lock; incl failures(%rip)
	call	*OFFSET(%rdi)
	jmp	report
	.size	sum, .-sum
# if the sum is wrong, say so
	.data
table:	.quad	1, 2, 3, sum
	.ascii	"in_string # ;"
	.comm	failures, 4
