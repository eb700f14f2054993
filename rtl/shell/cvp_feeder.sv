// Cuts one stream's job into beats for the core. A job has as many as its longer side, and at
// least one. A beat is offered only when the output FIFO has a place kept for its answer, so a
// core never has to hold one back.
module cvp_feeder #(
    parameter int BeatBytes = 4,
    parameter int FifoBeats = 8
) (
    input  logic        clk_i,
    input  logic        clear_i,
    input  logic        run_i,
    input  logic [19:0] in_length_i,
    input  logic [19:0] out_length_i,
    output logic        answered_o,    // the core has answered the whole job

    input  logic                   in_valid_i,
    input  logic [8*BeatBytes-1:0] in_data_i,
    output logic                   in_pop_o,
    output logic                   out_push_o,
    input  logic                   out_pop_i,

    output logic                   req_valid_o,
    input  logic                   req_ready_i,
    output logic [8*BeatBytes-1:0] req_data_o,
    output logic [            4:0] req_bytes_o,
    output logic                   req_first_o,
    output logic                   req_last_o,
    input  logic                   rsp_valid_i
);
  logic [19:0] offset_q, left, in_left;
  logic sent_q, has_in, has_out, taken;
  logic [4:0] unanswered_q, wanted_q, reserved_q;

  assign left = (in_length_i > out_length_i ? in_length_i : out_length_i) - offset_q;
  assign has_in = offset_q < in_length_i;
  assign has_out = offset_q < out_length_i;
  assign in_left = has_in ? in_length_i - offset_q : '0;

  assign req_valid_o = run_i && !sent_q && (!has_in || in_valid_i) &&
      (!has_out || reserved_q != 5'(FifoBeats));
  assign req_first_o = offset_q == '0;
  assign req_last_o = left <= 20'(BeatBytes);
  assign req_bytes_o = req_last_o ? left[4:0] : 5'(BeatBytes);
  assign req_data_o = in_left >= 20'(BeatBytes) ? in_data_i :
      in_data_i & ~({8 * BeatBytes{1'b1}} << {in_left[3:0], 3'b0});

  assign taken = req_valid_o && req_ready_i;
  assign in_pop_o = taken && has_in;
  // Beats with output come first and answers come in order, so counting them is enough.
  assign out_push_o = run_i && rsp_valid_i && (wanted_q != '0 || taken && has_out);
  assign answered_o = sent_q && unanswered_q == '0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      offset_q <= '0;
      sent_q <= 1'b0;
      unanswered_q <= '0;
      wanted_q <= '0;
      reserved_q <= '0;
    end else begin
      if (taken) begin
        offset_q <= offset_q + 20'(BeatBytes);
        sent_q   <= req_last_o;
      end
      unanswered_q <= unanswered_q + 5'(taken) - 5'(rsp_valid_i);
      wanted_q <= wanted_q + 5'(taken && has_out) - 5'(out_push_o);
      reserved_q <= reserved_q + 5'(taken && has_out) - 5'(out_pop_i);
    end
  end
endmodule
