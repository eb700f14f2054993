// The single-cycle operations. There is no barrel shifter: shifts go through the multiplier.
module softcore_alu (
    input  softcore_pkg::alu_op_e        op_i,
    input  logic                  [31:0] a_i,
    input  logic                  [31:0] b_i,
    output logic                  [31:0] result_o
);
  function automatic logic [31:0] count_ones(input logic [31:0] word);
    logic [5:0] ones;
    ones = '0;
    for (int i = 0; i < 32; i++) ones = ones + 6'(word[i]);
    count_ones = 32'(ones);
  endfunction

  // Ones in place of the zeros above a word's highest one.
  function automatic logic [31:0] leading_zeros(input logic [31:0] word);
    logic [31:0] smeared;
    smeared = word;
    for (int i = 0; i < 5; i++) smeared = smeared | smeared >> (1 << i);
    leading_zeros = ~smeared;
  endfunction

  logic less, below;
  assign less  = $signed(a_i) < $signed(b_i);
  assign below = a_i < b_i;

  always_comb begin
    case (op_i)
      softcore_pkg::AluAdd: result_o = a_i + b_i;
      softcore_pkg::AluSub: result_o = a_i - b_i;
      softcore_pkg::AluSlt: result_o = 32'(less);
      softcore_pkg::AluSltu: result_o = 32'(below);
      softcore_pkg::AluAnd: result_o = a_i & b_i;
      softcore_pkg::AluOr: result_o = a_i | b_i;
      softcore_pkg::AluXor: result_o = a_i ^ b_i;
      softcore_pkg::AluAndn: result_o = a_i & ~b_i;
      softcore_pkg::AluOrn: result_o = a_i | ~b_i;
      softcore_pkg::AluXnor: result_o = a_i ^ ~b_i;
      softcore_pkg::AluMin: result_o = less ? a_i : b_i;
      softcore_pkg::AluMinu: result_o = below ? a_i : b_i;
      softcore_pkg::AluMax: result_o = less ? b_i : a_i;
      softcore_pkg::AluMaxu: result_o = below ? b_i : a_i;
      softcore_pkg::AluClz, softcore_pkg::AluCtz, softcore_pkg::AluCpop:
      result_o = count_ones(
          op_i == softcore_pkg::AluClz ? leading_zeros(a_i) :
          op_i == softcore_pkg::AluCtz ? ~a_i & (a_i - 32'd1) : a_i);
      softcore_pkg::AluSextB: result_o = {{24{a_i[7]}}, a_i[7:0]};
      softcore_pkg::AluSextH: result_o = {{16{a_i[15]}}, a_i[15:0]};
      softcore_pkg::AluZextH: result_o = {16'b0, a_i[15:0]};
      softcore_pkg::AluRev8: result_o = {a_i[7:0], a_i[15:8], a_i[23:16], a_i[31:24]};
      softcore_pkg::AluOrcB:
      result_o = {{8{|a_i[31:24]}}, {8{|a_i[23:16]}}, {8{|a_i[15:8]}}, {8{|a_i[7:0]}}};
      default: result_o = b_i;
    endcase
  end
endmodule
