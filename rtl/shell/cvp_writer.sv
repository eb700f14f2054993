// One stream's output: drains a FIFO of the core's beats to memory, or as words of programmed I/O.
module cvp_writer #(
    parameter int BeatBytes = 4,
    parameter int FifoBeats = 8
) (
    input logic        clk_i,
    input logic        clear_i,
    input logic        run_i,
    input logic        pio_i,
    input logic [31:0] address_i,
    input logic [19:0] length_i,

    input  logic                   push_i,
    input  logic [8*BeatBytes-1:0] data_i,
    output logic                   pop_o,

    input  logic                   turn_i,
    output logic                   request_o,
    output logic [           31:0] address_o,
    output logic [8*BeatBytes-1:0] data_o,
    output logic [  BeatBytes-1:0] strobes_o,
    input  logic                   reply_i,
    output logic                   drained_o,

    input  logic        word_pop_i,
    output logic [31:0] word_o,
    output logic [ 7:0] level_o,
    output logic        pending_o
);
  localparam int Width = 8 * BeatBytes;
  localparam int Shift = $clog2(BeatBytes);

  logic [19:0] index, left, awaited_q, end_beat;
  logic unused_unaligned, extra, last_word;
  logic [1:0] word;
  logic [4:0] level;
  logic [7:0] held_words;
  logic [Width-1:0] head, held_q;
  logic [Shift-1:0] offset, end_offset;
  logic [31:0] word_mask;

  cvp_cursor #(
      .BeatBytes(BeatBytes)
  ) u_cursor (
      .clk_i,
      .clear_i,
      .step_i(request_o || word_pop_i),
      .pio_i,
      .address_i,
      .length_i,
      .index_o(index),
      .left_o(left),
      .unaligned_o(unused_unaligned),
      .extra_o(extra),
      .address_o,
      .word_o(word),
      .last_word_o(last_word)
  );

  cvp_fifo #(
      .Width(Width),
      .Depth(FifoBeats)
  ) u_fifo (
      .clk_i,
      .clear_i,
      .push_i,
      .data_i,
      .pop_i  (pop_o),
      .data_o (head),
      .level_o(level)
  );

  assign pending_o = run_i && left != '0;
  assign request_o = pending_o && !pio_i && turn_i && (extra || level != '0);
  assign pop_o = request_o && !extra || word_pop_i && last_word;
  assign drained_o = awaited_q == '0;

  assign offset = address_i[Shift-1:0];
  assign {end_beat, end_offset} = (20 + Shift)'(length_i) + (20 + Shift)'(offset);
  assign data_o = Width'({head, held_q} << {offset, 3'b0} >> Width);
  assign strobes_o = (index == '0 ? {BeatBytes{1'b1}} << offset : '1) &
      (index < end_beat ? '1 : index == end_beat ? ~({BeatBytes{1'b1}} << end_offset) : '0);

  assign held_words = 8'(level) * 8'(BeatBytes / 4) - 8'(word);
  assign level_o = !(pending_o && pio_i) ? '0 : left < 20'(held_words) ? left[7:0] : held_words;
  assign word_mask = left == 20'd1 ? 32'hffffffff >> {2'(-length_i[1:0]), 3'b0} : '1;
  assign word_o = level_o == '0 ? '0 : 32'(head >> {word, 5'b0}) & word_mask;

  always_ff @(posedge clk_i) begin
    if (request_o) held_q <= head;
    if (clear_i) awaited_q <= '0;
    else awaited_q <= awaited_q + 20'(request_o) - 20'(reply_i);
  end
endmodule
