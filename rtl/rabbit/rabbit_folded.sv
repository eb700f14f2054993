// The generalized folded structure of "Hardware Framework for the Rabbit Stream Cipher": the 8-GFS
// with one lane, or the 4-GFS with two. With several streams it is C-slow retimed.
//
// A lap shows the x words of one block while it iterates towards the next. A buffered core collects
// all eight, and answers a 16-byte beat. An unbuffered one XORs words as they pass, and answers
// 4-byte beats with s0 s1, s7 s4, s2 s3 and s6 s5.
module rabbit_folded #(
    parameter int Lanes = 1,
    parameter int Streams = 1,
    parameter int Buffered = 1,
    parameter int Setup = 1,
    parameter int Beat = Buffered != 0 ? 128 : 32
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic                    active_i,
    input  logic [     Streams-1:0] abort_i,
    input  logic [   5*Streams-1:0] opcode_i,
    input  logic [  32*Streams-1:0] param_i,
    input  logic [     Streams-1:0] req_valid_i,
    output logic [     Streams-1:0] req_ready_o,
    input  logic [Beat*Streams-1:0] req_data_i,
    input  logic [   5*Streams-1:0] req_bytes_i,
    input  logic [     Streams-1:0] req_first_i,
    input  logic [     Streams-1:0] req_last_i,
    output logic [     Streams-1:0] rsp_valid_o,
    output logic [Beat*Streams-1:0] rsp_data_o,
    output logic [     Streams-1:0] rsp_refused_o
);
  localparam int TurnBits = Streams > 1 ? $clog2(Streams) : 1;
  localparam int Bits = 32 * Lanes;
  localparam int PastBits = Buffered != 0 ? 256 - Bits : 160;

  logic enable, take, ready, last, empty, refused, is_key, is_iv, is_load, is_save;
  logic answer, refusing, advance, iterate, holds_g, crypt, gathering, expanding;
  logic [TurnBits-1:0] turn;
  logic [4:0] opcode, beat;
  logic [12:0] control, control_d;
  logic [2:0] word, lap;
  logic [Beat-1:0] offered, data, worked, key_stream;
  logic [PastBits-1:0] past;  // the last x words, oldest lowest
  logic [127:0] given;  // the key, or the IV in the upper half
  logic [Bits-1:0] x, c, far, x_loaded, c_loaded, x_used, c_used;
  logic carry, carry_loaded, carry_used;

  logic unused;
  assign unused = ^param_i;

  assign enable = Streams == 1 || active_i;
  assign is_key = Setup != 0 && opcode == cvp_regs::OpcodeKey;
  assign is_iv = Setup != 0 && opcode == cvp_regs::OpcodeIv;
  assign is_load = opcode == cvp_regs::OpcodeLoadState;
  assign is_save = opcode == cvp_regs::OpcodeSaveState;

  rabbit_turns #(
      .Streams(Streams),
      .BeatBytes(Beat / 8),
      .ControlBits(13)
  ) u_turns (
      .turn_o(turn),
      .opcode_o(opcode),
      .ready_i(ready),
      .take_o(take),
      .data_o(offered),
      .beat_o(beat),
      .last_o(last),
      .empty_o(empty),
      .refused_o(refused),
      .control_o(control),
      .control_i(control_d),
      .*
  );

  rabbit_folded_control #(.Lanes(Lanes), .Buffered(Buffered)) u_control (
      .control_i(control),
      .control_o(control_d),
      .is_key_i(is_key),
      .is_iv_i(is_iv),
      .is_load_i(is_load),
      .is_save_i(is_save),
      .ahead_i(data[1]),
      .take_i(take),
      .first_i(beat == '0),
      .last_i(last),
      .empty_i(empty),
      .refused_i(refused),
      .ready_o(ready),
      .answer_o(answer),
      .refused_o(refusing),
      .advance_o(advance),
      .iterate_o(iterate),
      .holds_g_o(holds_g),
      .crypt_o(crypt),
      .word_o(word),
      .lap_o(lap)
  );

  rabbit_folded_loop #(.Lanes(Lanes), .Streams(Streams)) u_loop (
      .clk_i,
      .enable_i(enable),
      .advance_i(advance),
      .word_i(word),
      .holds_g_i(holds_g),
      .x_o(x),
      .c_o(c),
      .carry_o(carry),
      .far_o(far),
      .iterate_i(iterate),
      .x_i(x_used),
      .c_i(c_used),
      .carry_i(carry_used)
  );

  assign x_loaded = is_load && lap == 3'd0 ? data[Bits-1:0] : x;
  assign c_loaded = is_load && lap == 3'd1 ? data[Bits-1:0] : c;
  assign carry_loaded = is_load && lap == 3'd2 && word == '0 ? data[0] : carry;

  if (Setup != 0) begin : g_setup
    rabbit_folded_setup #(.Lanes(Lanes), .Streams(Streams)) u_setup (
        .clk_i,
        .turn_i(turn),
        .advance_i(advance),
        .word_i(word),
        .expand_i(is_key && lap == 3'd0),
        .mix_i(is_key && lap == 3'd5),
        .keep_i(is_load && lap == 3'd2),
        .restart_i(is_iv && lap == 3'd0),
        .given_i(given),
        .opposite_i(word[2] ? past[PastBits-128+:Bits] : far),
        .state_i({carry_loaded, c_loaded, x_loaded}),
        .state_o({carry_used, c_used, x_used})
    );
  end else begin : g_no_setup
    logic unused_setup;
    assign unused_setup = ^{far, given};
    assign {carry_used, c_used, x_used} = {carry_loaded, c_loaded, x_loaded};
  end

  // Narrow beats of a key or IV are gathered in `past`, and stay there for the first lap.
  assign gathering = Buffered == 0 && (is_key || is_iv) && take;
  assign expanding = Buffered == 0 && (is_key || is_iv) && lap == 3'd0;
  rabbit_delay #(.Width(PastBits), .Depth(Streams)) u_past (
      .clk_i,
      .enable_i(enable),
      .d_i(gathering || advance && !expanding ?
           {gathering ? data[Bits-1:0] : x, past[PastBits-1:Bits]} : past),
      .q_o(past)
  );

  if (Buffered != 0) begin : g_buffered
    assign given = {is_iv ? data[63:0] : data[127:64], data[63:0]};
    assign key_stream = rabbit_pkg::extract({x, past});
  end else begin : g_unbuffered
    logic [15:0] high;
    assign given = {data, past[159:64]};
    assign high = past[31:16] ^ past[111:96];
    assign key_stream = word[2] ? {high, past[15:0] ^ x[31:16]} :
        {past[63:48] ^ past[143:128], high};
  end

  always_comb begin
    worked = crypt ? data ^ key_stream : data;
    if ((is_load || is_save) && !lap[1]) worked = Beat'({lap[0] ? c : x, data} >> Bits);
    if (is_save && lap[1]) worked = Beat'({1'b1, carry});
  end

  rabbit_delay #(.Width(Beat), .Depth(Streams)) u_data (
      .clk_i,
      .enable_i(enable),
      .d_i(take ? offered : worked),
      .q_o(data)
  );

  assign rsp_valid_o = Streams'(answer) << turn;
  assign rsp_data_o = {Streams{worked}};
  assign rsp_refused_o = {Streams{refusing}};
endmodule
