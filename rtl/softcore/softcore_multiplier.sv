// Multiplies, shifts and rotates in three cycles: operands, product, result.
// As on the Nios II/s, a shift is a product with a power of two. Its low word is the left shift by
// n, its high word the right shift by 32 - n, and the two together are the rotation.
module softcore_multiplier (
    input logic clk_i,
    input logic rst_ni,

    input  logic        run_i,         // held, with the other inputs, until done_o
    input  logic        shift_i,
    input  logic [ 2:0] funct3_i,
    input  logic        arithmetic_i,  // of a shift
    input  logic        rotate_i,
    input  logic [31:0] a_i,
    input  logic [31:0] b_i,
    input  logic [ 4:0] amount_i,
    output logic        done_o,
    output logic [31:0] result_o
);
  localparam logic [1:0] Mul = 2'd0, Mulh = 2'd1, Mulhu = 2'd3;

  logic have_operands_q, want_low_q, want_high_q;
  logic signed [32:0] a_q, b_q;
  logic [63:0] product_q;

  logic right;
  assign right = funct3_i[2];
  assign result_o = (want_low_q ? product_q[31:0] : '0) | (want_high_q ? product_q[63:32] : '0);

  always_ff @(posedge clk_i) begin
    have_operands_q <= rst_ni && run_i && !have_operands_q && !done_o;
    done_o <= rst_ni && have_operands_q;

    if (have_operands_q) begin
      product_q <= 64'(a_q) * 64'(b_q);
    end else if (run_i && shift_i) begin
      a_q <= {arithmetic_i && a_i[31], a_i};
      b_q <= 33'd1 << (right ? 5'd0 - amount_i : amount_i);
      want_low_q <= rotate_i || !right || amount_i == '0;
      want_high_q <= rotate_i || (right && amount_i != '0);
    end else if (run_i) begin
      a_q <= {funct3_i[1:0] != Mulhu && a_i[31], a_i};
      b_q <= {funct3_i[1:0] == Mulh && b_i[31], b_i};
      want_low_q <= funct3_i[1:0] == Mul;
      want_high_q <= funct3_i[1:0] != Mul;
    end
  end
endmodule
