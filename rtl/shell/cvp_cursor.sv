// Walks a buffer, by beats of memory for DMA and by words for programmed I/O. It loads itself from
// the job's registers while the stream is idle.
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
    output logic [18:0] left_o,       // steps to take
    output logic        more_o,       // which are not none
    output logic        unaligned_o,
    output logic        extra_o,      // the next beat is the extra one
    output logic        at_end_o,     // the next beat holds the buffer's last byte
    output logic [31:0] address_o,
    output logic [ 1:0] word_o,       // the next word's place in its beat
    output logic        last_word_o   // the next word ends its beat
);
  localparam int Shift = $clog2(BeatBytes);

  logic [31:Shift] beat_q;
  logic unaligned, partial, repeats_q, last;

  assign unaligned = !pio_i && address_i[Shift-1:0] != '0 && length_i != '0;
  assign partial = pio_i ? length_i[1:0] != '0 : length_i[Shift-1:0] != '0;
  assign last = left_o == 19'd1;
  assign extra_o = unaligned_o && last;
  assign at_end_o = repeats_q ? left_o == 19'd2 : last;
  assign address_o = {beat_q, Shift'(0)};
  assign last_word_o = word_o == 2'(BeatBytes / 4 - 1) || last;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      left_o <= 19'(pio_i ? length_i >> 2 : length_i >> Shift) +
          {17'b0, {1'b0, partial} + {1'b0, unaligned}};
      more_o <= length_i != '0;
      unaligned_o <= unaligned;
      repeats_q <= unaligned && address_i[Shift-1:0] <= Shift'(-length_i[Shift-1:0]);
      beat_q <= address_i[31:Shift];
      word_o <= '0;
    end else if (step_i) begin
      left_o <= left_o - 19'd1;
      more_o <= !last;
      if (!at_end_o) beat_q <= beat_q + 1'b1;
      word_o <= (word_o + 2'd1) & 2'(BeatBytes / 4 - 1);
    end
  end
endmodule
