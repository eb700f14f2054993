/* Code, data, the stack and then the heap, from the start of RAM: a small image also runs in a
 * small RAM. Link with --defsym=__stack_size=N for a larger stack. */
OUTPUT_ARCH(riscv)
ENTRY(_start)

PROVIDE(__stack_size = 256K);

MEMORY
{
  ram (rwx) : ORIGIN = 0x80000000, LENGTH = 128M
}

SECTIONS
{
  .text : {
    KEEP(*(.text.start))
    *(.text .text.*)
  } > ram

  .rodata : ALIGN(8) {
    *(.rodata .rodata.*)
    . = ALIGN(4);
    __preinit_array_start = .;
    KEEP(*(.preinit_array))
    __preinit_array_end = .;
    __init_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*) .init_array))
    __init_array_end = .;
    __fini_array_start = .;
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*) .fini_array))
    __fini_array_end = .;
  } > ram

  /* A store to a page that holds code is slow in a simulator that translates it. */
  .data : ALIGN(4K) {
    *(.data .data.*)
    . = ALIGN(8);
    __global_pointer$ = . + 0x800;
    *(.srodata .srodata.* .sdata .sdata.*)
  } > ram

  /* picolibc keeps errno in thread-local storage. The one thread uses the template in place. */
  .tdata : ALIGN(16) { *(.tdata .tdata.*) } > ram
  .tbss : ALIGN(16) { *(.tbss .tbss.* .tcommon) } > ram
  __tls_base = SIZEOF(.tdata) > 0 ? ADDR(.tdata) : ADDR(.tbss);

  .bss (NOLOAD) : ALIGN(16) {
    __bss_start = .;
    . += SIZEOF(.tbss);  /* The linker leaves no room for it. */
    *(.sbss .sbss.* .bss .bss.* COMMON)
    . = ALIGN(16);
    __bss_end = .;
  } > ram

  .noinit (NOLOAD) : ALIGN(16) { *(.noinit .noinit.*) } > ram

  .stack (NOLOAD) : ALIGN(16) {
    __stack_limit = .;
    . += __stack_size;
    __stack = .;
  } > ram

  __heap_start = .;
  __heap_end = ORIGIN(ram) + LENGTH(ram);

  /DISCARD/ : { *(.eh_frame .note .note.*) }
}
