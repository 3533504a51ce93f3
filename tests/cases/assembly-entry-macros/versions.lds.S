VERSION {
	LIB_1 {
	global:
		copy;
	};
}
