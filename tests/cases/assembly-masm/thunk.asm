INCLUDE macros.inc
COMMENT ! block_comment
   goes_on !
EXTERN dispatch:PROC
SLOTS EQU 4

Point STRUCT
    across DWORD ?
Point ENDS

keep MACRO first, second:REQ
    push first
ENDM

.data
calls DD 0
.code
thunk PROC USES esi, amount:DWORD
    LOCAL total:DWORD
    mov eax, amount
    mov total, eax
    jz done
    invoke dispatch, total, SLOTS
done:
    ret
thunk ENDP

other PROC
    CALL thunk
    mov eax, amount
    jmp done
done: ret
other ENDP
END
