%include "common.inc"
%define STRIDE(n) ((n) * WIDTH) ; define_comment
WIDTH equ 16

struc node
    .next: resq 1
    .size  resd 1
endstruc

%macro twice 1
%%again:
    call %1
    jnz %%again
%endmacro

section .data
banner db 'it is "in_string"', 0

section .text
global copy
extern log_step
copy:
.loop:
    mov rax, qword [rdi + node.next] ; line_comment
%ifdef DEBUG
    call log_step wrt ..plt
%else
    twice fill
%endif
    jnz .loop
    ret

global fill
fill:
    jmp .loop
.loop:
    ret
