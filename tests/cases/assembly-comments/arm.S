	.syntax	unified
count	.req	r4
start:	@ first_comment
	mov	count, #LIMIT	@second_comment
	add	r0, r0, r1, lsl #SHIFT
	ldmia	sp!, {r4, lr}; bleq finish
	bls	start // third_comment
