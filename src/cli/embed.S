/* Puts the file at PATH into the program, from the symbol NAME up to NAME_end. */
#define JOIN(name, suffix) name##suffix
#define END_OF(name) JOIN(name, _end)

   .section .rodata
   .globl NAME, END_OF(NAME)
   .hidden NAME, END_OF(NAME)
NAME:
   .incbin PATH
END_OF(NAME):

   .section .note.GNU-stack, "", %progbits
