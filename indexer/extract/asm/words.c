#include "extract/asm/words.h"

#include <glib.h>

enum { KEYWORD_BYTES_MAX = 24, MACRO_NAME_BYTES_MAX = 80 };

struct vocabulary {
    enum operation operation;
    const char *words;
};

/* Only the common instructions: any other is indexed as a name, since it may be a macro. */
static const struct vocabulary common_words[] = {
    {OP_REGISTER, "al ah ax bh bx cl ch cx dl dh dx si di bp sp sil dil spl eax ebx ecx edx "
                  "esi edi ebp esp eip rax rbx rcx rdx rsi rdi rbp rsp rip cs ds es fs gs ss lr pc "
                  "fp ip sl xzr wzr wsp ra gp tp zero cpsr spsr blink"},
    {OP_MODIFIER, "lsl lsr asr ror msl uxtb uxth uxtw uxtx sxtb sxth sxtw sxtx ptr dword qword "
                  "xmmword ymmword zmmword eq ne lt le gt ge hs lo"},
    {OP_INSTRUCTION,
     "mov movb movw movl movq movd movs movk movz movn movt movi move movem movabs movzx movsx "
     "movsxd movzbl movzwl movslq movsb movsl movsq movdqa movdqu movaps movups vmov vmovdqa "
     "vmovdqu mv mvn mr li lis la lui lea leal leaq adr adrp auipc add addb addw addl addq adds "
     "addi addis addu addiu daddu daddiu adc adcl adcq adcs sub subl subq subs subi subu subf sbb "
     "sbc sbcs rsb inc incl incq dec decl decq neg negl negq mul mull mulq imul mla madd div idiv "
     "udiv sdiv and andb andl andq ands andi bic or orb orl orq orr ori oris xor xorl xorq xori "
     "eor not notl notq shl shll shlq shr shrl shrq sal sar sll srl sra slli srli rol roll rolq "
     "rorl rorq rlwinm rldicl clz rev bswap cmp cmpb cmpw cmpl cmpq cmn cmpwi cmpdi test testb "
     "testl testq tst teq bt csel cset it ite itt xchg cmpxchg push pushl pushq pushf pop popl "
     "popq popf enter leave ld ldr ldrb ldrh ldrd ldp ldm ldmia ldmfd ldx ldw ldq lw lwz lb lbu "
     "lbz lh ld1 st str strb strh strd stp stm stmia stmdb stmfd stx stw stq std stb sth stwu stdu "
     "sw sd sb sh st1 mflr mtlr mtctr mfspr mtspr mfmsr mtmsr mrs msr mrc mcr sethi pxor por pand "
     "paddw paddd psubw psubd pshufb pshufd vpxor vpaddd nop hlt cli sti cld int syscall svc lock "
     "rep repe repne repz repnz sync isync isb dsb dmb"},
    {OP_CALL, "call calll callq callw lcall rcall icall call0 call4 call8 call12 bl bla blx bleq "
              "blne blcs blcc blmi blpl blhi blls blge bllt blgt blle jal jalx jl_s bal bsr jsr "
              "jbsr bras brasl brlid bralid br.call l.jal"},
    {OP_BRANCH,
     "je jne jz jnz ja jae jb jbe jg jge jl jle js jns jc jnc jo jno jp jnp jna jnb jnae "
     "jnbe jng jnl jecxz jrcxz jeq loop beq bne blt ble bgt bge bhi bls blo bhs bcs bcc "
     "bmi bpl bvs bvc bltu bgeu beqz bnez blez bgez bltz bgtz bdnz bdz be bg cbz cbnz tbz "
     "tbnz b.eq b.ne b.lt b.le b.gt b.ge b.hi b.ls b.lo b.hs b.cs b.cc b.mi b.pl"},
    {OP_JUMP, "jmp jmpl jmpq ljmp rjmp jump j b ba br bra jra tail l.j"},
    {OP_RETURN, "ret retl retq retn retf lret iret iretq sysret eret rfi rfid rte rts blr bctr bx "
                "jr br.ret"},
    {OP_OPTIONS, ".arch .arch_extension .cpu .fpu .syntax .machine .option .intel_syntax "
                 ".att_syntax .cfi_sections .level .loc"},
    {OP_DATA, ".byte .short .hword .half .word .int .long .quad .octa .xword .dword .2byte .4byte "
              ".8byte .float .single .double .ascii .asciz .string .space .skip .zero .fill "
              ".incbin .uleb128 .sleb128 .dc data1 data2 data4 data8"},
    {OP_COMMON, ".comm .lcomm"},
    {OP_EQUATE, ".equ .equiv .eqv .set .req"},
    {OP_EXPORT, ".globl .global .weak .export .ent"},
    {OP_TYPE, ".type"},
    {OP_SECTION, ".section .pushsection .popsection .previous .text .data .rodata .bss"},
    {OP_INCLUDE, ".include"},
    {OP_END_FUNCTION, ".size .end .endp .endfunc .cfi_endproc .fnend .seh_endproc"},
    {OP_MACRO, ".macro"},
    {OP_REPEAT, ".rept .rep .irp .irep .irpc .irepc"},
    {OP_END_BLOCK, ".endm .endmacro .endr"},
};

static const struct vocabulary intel_words[] = {
    {OP_REGISTER, "bpl"},
    {OP_MODIFIER, "byte word tbyte oword yword zword offset rel abs short near far wrt dup sizeof "
                  "frame uses req vararg"},
    {OP_CALL, "invoke"},
    {OP_DIRECTIVE, "extern extrn externdef import proto align alignb even org assume if ifdef "
                   "ifndef ifb ifnb ifidn ifdif else elseif endif exitm istruc iend end"},
    {OP_OPTIONS, "bits cpu default option .model title includelib"},
    {OP_DATA, "db dw dd dq dt do dy resb resw resd resq rest reso resy times incbin real4 real8 "
              "sbyte sword sdword dcb dcw dcd dcq label"},
    {OP_EQUATE, "equ textequ"},
    {OP_EXPORT, "global public export"},
    {OP_SECTION, "section segment area .code .const"},
    {OP_INCLUDE, "include"},
    {OP_COMMENT, "comment"},
    {OP_LOCAL, "local"},
    {OP_PROCEDURE, "proc"},
    {OP_END_FUNCTION, "endp"},
    {OP_MACRO, "macro %macro %imacro"},
    {OP_REPEAT, "rept repeat irp irpc for forc while %rep"},
    {OP_STRUCT, "struc struct union"},
    {OP_END_BLOCK, "endm mend ends endstruc %endm %endmacro %endrep"},
};

static GHashTable *table_of(const struct vocabulary *lists, size_t count)
{
    GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char **words = g_strsplit(lists[i].words, " ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_insert(table, *word, GINT_TO_POINTER(lists[i].operation));
    }
    return table;
}

/* r12, x0, xmm3, r8d */
static bool is_numbered_register(const char *word)
{
    static const char *const banks[] = {"mm", "xmm", "ymm", "zmm", "cr", "st", "vs", "fr"};
    size_t letters = strcspn(word, "0123456789");
    size_t digits = strspn(word + letters, "0123456789");
    const char *rest = word + letters + digits;
    if (digits < 1 || digits > 2 || (*rest && (*word != 'r' || rest[1] || !strchr("bwd", *rest))))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(banks); i++)
        if (slice_equal((struct slice){word, letters}, slice_of(banks[i])))
            return true;
    return letters == 1 && strchr("abdfhkpqrstvwxz", *word);
}

static enum operation look_up(const char *word, bool is_intel)
{
    static GHashTable *common, *intel;
    static gsize is_built;
    if (g_once_init_enter(&is_built)) {
        common = table_of(common_words, G_N_ELEMENTS(common_words));
        intel = table_of(intel_words, G_N_ELEMENTS(intel_words));
        g_once_init_leave(&is_built, 1);
    }
    void *found = is_intel ? g_hash_table_lookup(intel, word) : NULL;
    found = found ? found : g_hash_table_lookup(common, word);
    return found ? GPOINTER_TO_INT(found) : is_numbered_register(word) ? OP_REGISTER : OP_UNKNOWN;
}

static void fold(struct slice word, char *out, size_t size)
{
    size_t length = MIN(word.length, size - 1);
    for (size_t i = 0; i < length; i++)
        out[i] = g_ascii_tolower(word.data[i]);
    out[length] = 0;
}

enum operation assembly_word_operation(struct slice word, bool is_intel)
{
    char folded[KEYWORD_BYTES_MAX];
    fold(word, folded, sizeof folded);
    /* Suffixes come off one by one: br.call.sptk, move.l */
    for (;;) {
        enum operation operation = look_up(folded, is_intel);
        char *dot = strrchr(folded, '.');
        if (operation || !dot || dot == folded)
            return operation ? operation : dot || *folded == '%' ? OP_DIRECTIVE : OP_UNKNOWN;
        *dot = 0;
    }
}

static bool has_any(const char *name, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(name, *parts))
            return true;
    return false;
}

#define HAS_ANY(name, ...) has_any(name, (const char *const[]){__VA_ARGS__, NULL})

enum operation assembly_macro_operation(struct slice name, bool has_parentheses)
{
    /* With an underscore at each end, a whole word is found wherever it stands. */
    char words[MACRO_NAME_BYTES_MAX] = "_";
    fold(name, words + 1, sizeof words - 2);
    g_strlcat(words, "_", sizeof words);
    if (HAS_ANY(words, "_end_", "_finish_", "_endfunc", "_endproc", "_endentry"))
        return OP_END_FUNCTION;
    if (HAS_ANY(words, "_call_", "_load_", "_save_", "_get_", "_size_", "_section_", "_table_"))
        return OP_UNKNOWN;
    if (HAS_ANY(words, "_alias_", "_label_") || g_str_has_suffix(words, "export_"))
        return OP_ENTRY_ALIAS;
    if (HAS_ANY(words, "_data_", "_object_"))
        return OP_ENTRY_DATA;
    if (HAS_ANY(words, "entry_", "_start_", "_begin_", "_function_", "_proc_", "global_", "_leaf_",
                "_nested_", "_weak_"))
        return OP_ENTRY;
    /* `blend_func 8` is more often one that makes a whole function. */
    if (has_parentheses ? HAS_ANY(words, "_func_") : strcmp(words, "_func_") == 0)
        return OP_ENTRY;
    return OP_ENTRY_MAYBE;
}
