// The accelerator of "Hardware Accelerator for Stream Cipher Spritz". This module turns each beat
// into sponge operations, which start in the next clock. It takes another beat in the clock of the
// last one, so a job runs at the sponge's own rate.
module spritz (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        active_i,
    input  logic        abort_i,
    input  logic [ 4:0] opcode_i,
    input  logic [31:0] param_i,
    input  logic        req_valid_i,
    output logic        req_ready_o,
    input  logic [31:0] req_data_i,
    input  logic [ 4:0] req_bytes_i,
    input  logic        req_first_i,
    input  logic        req_last_i,
    output logic        rsp_valid_o,
    output logic [31:0] rsp_data_o,
    output logic        rsp_refused_o
);
  logic unused;
  assign unused = ^{active_i, req_last_i, req_bytes_i[4:3]};

  logic clear, take, is_key, is_finish, inits, stops, absorbs, squeezes;
  assign clear = !rst_ni || abort_i;
  assign take = req_valid_i && req_ready_o;
  assign is_key = opcode_i == cvp_regs::OpcodeKey;
  assign is_finish = opcode_i == cvp_regs::OpcodeFinish;
  assign inits = is_key || opcode_i == cvp_regs::OpcodeReset;
  assign stops = is_finish || opcode_i == cvp_regs::OpcodeIv ||
      opcode_i == cvp_regs::OpcodeSeparate;
  assign absorbs = is_key || opcode_i == cvp_regs::OpcodeIv || opcode_i == cvp_regs::OpcodeAbsorb;
  assign squeezes = is_finish || opcode_i == cvp_regs::OpcodeEncrypt ||
      opcode_i == cvp_regs::OpcodeDecrypt;

  // The beat's operations still to do, lowest first: start state, stop, length, and four bytes.
  logic [6:0] todo_q, rest;
  logic working_q, done, finished, on_bytes, on_length, byte_done, answer_q;
  logic [1:0] index_q;
  logic [7:0] z;
  logic [31:0] data_q;

  assign rest = todo_q & (todo_q - 7'd1);
  assign on_length = todo_q[2:1] == 2'b10;
  assign on_bytes = todo_q[2:0] == '0 && todo_q[6:3] != '0;
  assign byte_done = on_bytes && done;
  assign finished = working_q && rest == '0 && (done || todo_q == '0);
  assign req_ready_o = !working_q || finished;

  spritz_sponge u_sponge (
      .clk_i,
      .clear_i(clear),
      .init_i(todo_q[0]),
      .stop_i(todo_q[1]),
      .absorb_i(on_length || on_bytes && absorbs),
      .byte_i(is_finish ? param_i[7:0] : data_q[8*index_q+:8]),
      .squeeze_i(on_bytes && squeezes),
      .done_o(done),
      .z_o(z)
  );

  // A byte waits here while its drip passes stages 4 to 6.
  logic [6:4] drip_q;
  logic [7:0] text_q;
  logic [1:0] place_q;
  logic ends_beat_q, squeezed;

  assign squeezed = byte_done && squeezes;
  assign rsp_valid_o = answer_q;

  always_ff @(posedge clk_i) begin
    if (take) begin
      data_q <= req_data_i;
      index_q <= '0;
      rsp_refused_o <= is_key && req_bytes_i[2:0] == '0 || is_finish && param_i[31:8] != '0;
    end else if (byte_done) begin
      index_q <= index_q + 2'd1;
    end
    if (squeezed) {text_q, place_q, ends_beat_q} <= {data_q[8*index_q+:8], index_q, finished};
    if (drip_q[6]) begin
      rsp_data_o[8*place_q+:8] <= opcode_i == cvp_regs::OpcodeDecrypt ? text_q - z : text_q + z;
    end

    if (clear) begin
      {todo_q, working_q, drip_q, answer_q} <= '0;
    end else begin
      if (take) begin
        todo_q[2:0] <= req_first_i ? {is_finish, stops, inits} : '0;
        todo_q[6:3] <= absorbs || squeezes ? ~(4'hf << req_bytes_i[2:0]) : '0;
      end else if (done) begin
        todo_q <= rest;
      end
      working_q <= take || !req_ready_o;
      drip_q <= {drip_q[5:4], squeezed};
      answer_q <= finished && !squeezed || drip_q[6] && ends_beat_q;
    end
  end
endmodule
