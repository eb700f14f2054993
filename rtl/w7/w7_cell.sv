// One bit of W7's key stream: three LFSRs, of which those that agree with the majority shift.
// The key moves straight through them, a word at a time from the top, so nothing else stores it.
module w7_cell #(
    parameter logic [111:0] A = '0,
    parameter logic [111:0] B = '0,
    parameter logic [111:0] C = '0
) (
    input  logic        clk_i,
    input  logic        load_i,
    input  logic [31:0] word_i,
    input  logic        step_i,
    output logic        bit_o,
    output logic        stuck_o  // a register is zero, and so always was and will be
);
  logic [37:0] a;
  logic [42:0] b;
  logic [46:0] c;
  logic clock_a, clock_b, clock_c, majority, bit_a, bit_b, bit_c;

  assign majority = clock_a & clock_b | clock_c & (clock_a | clock_b);
  assign bit_o = bit_a ^ bit_b ^ bit_c;
  assign stuck_o = a == '0 || b == '0 || c == '0;

  w7_register #(
      .Length(38),
      .Taps  (A)
  ) u_a (
      .clk_i,
      .load_i,
      .value_i({a[5:0], word_i}),
      .shift_i(step_i && clock_a == majority),
      .value_o(a),
      .clock_o(clock_a),
      .bit_o  (bit_a)
  );

  w7_register #(
      .Length(43),
      .Taps  (B)
  ) u_b (
      .clk_i,
      .load_i,
      .value_i({b[10:0], a[37:6]}),
      .shift_i(step_i && clock_b == majority),
      .value_o(b),
      .clock_o(clock_b),
      .bit_o  (bit_b)
  );

  w7_register #(
      .Length(47),
      .Taps  (C)
  ) u_c (
      .clk_i,
      .load_i,
      .value_i({c[14:0], b[42:11]}),
      .shift_i(step_i && clock_c == majority),
      .value_o(c),
      .clock_o(clock_c),
      .bit_o  (bit_c)
  );
endmodule
