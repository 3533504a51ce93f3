OUTPUT_ARCH(arm)
ENTRY(start)
SECTIONS
{
	text_start = .;
}
