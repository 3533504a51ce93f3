%{
static int depth;
%}
%option noyywrap prefix="menu_"
%x NOTE
DIGIT [0-9]
AMOUNT {DIGIT}+
%%
{AMOUNT}    { return amount_of(yytext); }
"{"         BEGIN NOTE;
<NOTE>{
  [^}"]+    depth++;
  "}"       { BEGIN(INITIAL); }
}
not_a_name  |
.           ;
%%
int amount_of(const char *text)
{
    return menu_lex();
}
