// A restoring divider. It takes 34 cycles: magnitudes, 32 quotient bits, the result's sign.
module softcore_divider (
    input logic clk_i,
    input logic rst_ni,

    input  logic        run_i,       // held, with the other inputs, until done_o
    input  logic        unsigned_i,
    input  logic        remainder_i,
    input  logic [31:0] dividend_i,
    input  logic [31:0] divisor_i,
    output logic        done_o,
    output logic [31:0] result_o
);
  localparam logic [5:0] LastCycle = 6'd33;

  function automatic logic [31:0] negate_if(input logic negate, input logic [31:0] value);
    negate_if = negate ? -value : value;
  endfunction

  logic [5:0] cycle_q;
  logic [31:0] divisor_q, remainder_q;
  logic [31:0] quotient_q;  // The dividend leaves at the top as the quotient enters below.
  logic negative_q;

  logic [32:0] difference;
  assign difference = {remainder_q, quotient_q[31]} - {1'b0, divisor_q};

  assign done_o = cycle_q == LastCycle;
  assign result_o = negate_if(negative_q, remainder_i ? remainder_q : quotient_q);

  always_ff @(posedge clk_i) begin
    cycle_q <= rst_ni && run_i && !done_o ? cycle_q + 6'd1 : '0;

    if (cycle_q != '0) begin
      remainder_q <= difference[32] ? {remainder_q[30:0], quotient_q[31]} : difference[31:0];
      quotient_q  <= {quotient_q[30:0], !difference[32]};
    end else if (run_i) begin
      remainder_q <= '0;
      quotient_q <= negate_if(!unsigned_i && dividend_i[31], dividend_i);
      divisor_q <= negate_if(!unsigned_i && divisor_i[31], divisor_i);
      // Division by zero gives all ones, whatever the dividend's sign.
      negative_q <= !unsigned_i &&
          (remainder_i ? dividend_i[31] : dividend_i[31] != divisor_i[31] && divisor_i != '0);
    end
  end
endmodule
