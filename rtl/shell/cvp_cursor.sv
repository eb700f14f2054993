// Walks a buffer, by beats of memory for DMA and by words for programmed I/O.
//
// A buffer that starts inside a beat always takes one memory beat more than it has beats of data.
// If it needs no such beat, the extra one repeats the last address. So timing has one rule.
module cvp_cursor #(
    parameter int BeatBytes = 4
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        step_i,
    input  logic        pio_i,
    input  logic [31:0] address_i,
    input  logic [19:0] length_i,
    output logic [19:0] index_o,      // steps taken
    output logic [19:0] left_o,       // steps to take
    output logic        unaligned_o,
    output logic        extra_o,      // the next beat is the extra one
    output logic [31:0] address_o,
    output logic [ 1:0] word_o,       // the next word's place in its beat
    output logic        last_word_o   // the next word ends its beat
);
  localparam int Shift = $clog2(BeatBytes);

  logic [19:0] words, beats;
  logic repeats;

  assign words = 20'((21'(length_i) + 21'd3) >> 2);
  assign beats = 20'((21'(length_i) + 21'(BeatBytes - 1)) >> Shift);
  assign unaligned_o = !pio_i && address_i[Shift-1:0] != '0 && length_i != '0;
  assign left_o = (pio_i ? words : beats + 20'(unaligned_o)) - index_o;
  assign extra_o = index_o == beats;
  assign repeats = extra_o && address_i[Shift-1:0] <= Shift'(-length_i[Shift-1:0]);
  assign address_o = ((address_i >> Shift) + 32'(index_o) - 32'(repeats)) << Shift;
  assign word_o = index_o[1:0] & 2'(BeatBytes / 4 - 1);
  assign last_word_o = word_o == 2'(BeatBytes / 4 - 1) || left_o == 20'd1;

  always_ff @(posedge clk_i) begin
    if (clear_i) index_o <= '0;
    else if (step_i) index_o <= index_o + 20'd1;
  end
endmodule
