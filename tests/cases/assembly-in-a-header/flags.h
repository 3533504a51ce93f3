#ifdef __ASSEMBLY__
	.macro	save_flags, to:req
	mrs	\to, daif
	.endm

.macro	zero_\size
.endm

.macro restore_flags from
	save_flags x1
	msr	daif, \from
.endm
#else
static struct step first = {
	.macro = expand,
};
int read_flags(void);
#endif
