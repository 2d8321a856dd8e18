/* A panic aborts, so nothing ever unwinds. These tables would be a twelfth of a guard's size. */
SECTIONS { /DISCARD/ : { *(.eh_frame) *(.gcc_except_table*) } } INSERT AFTER .text;
