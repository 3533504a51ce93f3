%{
#define COURSES_MAX 5
static int courses;
%}
%union { int price; char *text; }
%token <price> NUMBER
%token <text> DISH "dish"
%left PLUS
%type <price> order
%parse-param { struct bill *bill }
%%
menu: %empty
    | menu order ';' { charge(bill, $2); }
    ;
order
    : DISH NUMBER { int tip = $<price>2; $$ = tip + courses; }
    | order PLUS order /* not_a_name: } */
opt-note: error
%%
static void charge(struct bill *bill, int price)
{
    yyparse(bill);
}
