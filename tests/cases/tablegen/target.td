include "Base.td"
/* outer /* nested */ still_comment */
class Inst<string asm, bits<4> opcode = 0,
           list<Register> uses = []> : Base<asm> {
  field bits<16> Encoding;
  Register Result = ?;
  let Encoding{3-0} = opcode;
  code Check = [{ return in_code; }];
  list<string> Names = !foreach(use, uses, use.Name);
  int Total = !foldl(0, uses, sum, item, !add(sum, item.Size));
  defvar half = !srl(opcode, 1);
  int Half = half;
}
def NOP : Inst<"nop", opcode>;
defvar Width = 32;
deftype Word = bits<Width>;
multiclass Arith<string name> {
  def _rr : Inst<name # "rr">;
  def NAME#_ri : Inst<name>;
}
let Commutes = true, Size = 2 in {
  defm ADD : Arith<"add">;
}
foreach index = 0...7 in
  def R#index : Register<index>;
def : Pat<(add GPR:$left, index), (ADD_rr $left)>;
defset list<Inst> Wide = {
#ifdef HAS_WIDE
  if !gt(Width, 16) then def 64bit : Inst<"w">;
  else def Narrow;
#endif
}
class Broken<int size> {
  int Left = (size
def AfterBroken { int struct = size; }
