| a bar starts comments here
reset:	movel	#READ|WRITE,%d0	| bar_comment
	jbsr	setup
	rts
	movel	%d0,(%a0)+	| after_increment
