static const struct of_device_id ids[] = {
	{ .compatible = "acme,uart-v2", .name = "acme,other" },
	{ .compatible = "ns16550" },
};
static const char *const board_compat[] = { "acme,board", NULL };
static const char *const clocks[] = { "acme,clock" };
TIMER_OF_DECLARE(timer, "acme,timer", start);
int probe(struct device_node *node)
{
	read_property(node, "acme,rate");
	return of_device_is_compatible(parent(node), "acme,bus");
}
