/* A panic aborts, so nothing ever unwinds. These tables would be a twelfth of a guard's size. */
SECTIONS { /DISCARD/ : { *(.eh_frame) *(.gcc_except_table*) } } INSERT AFTER .text;

/* Without them, the backtrace that RUST_BACKTRACE asks of each error would abort the program.
   A function that does nothing takes its place, and the trace is empty. */
_Unwind_Backtrace = getpid;
