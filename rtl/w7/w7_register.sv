// One of W7's LFSRs, with its output filter. From the top, Taps holds a 48-bit mask of the feedback
// bits, and then a byte each for the clock bit and the factors of the three products.
module w7_register #(
    parameter int Length = 38,
    parameter logic [111:0] Taps = '0
) (
    input  logic              clk_i,
    input  logic              load_i,
    input  logic [Length-1:0] value_i,
    input  logic              shift_i,
    output logic [Length-1:0] value_o,
    output logic              clock_o,
    output logic              bit_o
);
  localparam logic [Length-1:0] Feedback = Taps[64+:Length];
  localparam logic [Length-1:0] One = 1;
  localparam logic [Length-1:0] First = One << Taps[48+:8] | One << Taps[40+:8];
  localparam logic [Length-1:0] Second = One << Taps[32+:8] | One << Taps[24+:8];
  localparam logic [Length-1:0] Third = One << Taps[16+:8] | One << Taps[8+:8] | One << Taps[0+:8];

  assign clock_o = value_o[Taps[56+:6]];
  assign bit_o = value_o[Length-1] ^ ((value_o & First) == First) ^
      ((value_o & Second) == Second) ^ ((value_o & Third) == Third);

  always_ff @(posedge clk_i) begin
    if (load_i) value_o <= value_i;
    else if (shift_i) value_o <= {value_o[Length-2:0], ^(value_o & Feedback)};
  end
endmodule
