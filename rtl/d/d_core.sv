// The derangement cipher D, at one step of the counters a clock. It is a reconstruction that nobody
// has analysed: docs/ciphers/d.md defines it.
//
// A word's first step is made in the cycle that accepts it. It is answered in the first cycle in
// which the counters hold a derangement, and its ciphertext steers the next word's first step then.
module d_core #(
    parameter logic [6:0] MaxSteps = 7'd64  // Only a test of the fallback lowers this.
) (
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
  localparam logic [6:0] SetupSteps = 7'd64;

  logic is_key, is_decrypt, take, take_key, take_word, whole_key, setup_step, give_up;
  logic held_q, searching_q, setup_q, has_bytes_q, bad_key_q, deranged, found, seek;
  logic [2:0] beats_q;
  logic [6:0] steps_q;
  logic [127:0] lfsr_q;
  logic [31:0] word_q, stream, feedback, permuted, unmasked, restored, ciphertext;
  logic [31:1] direction_q, direction;

  logic unused;
  assign unused = ^{active_i, param_i, req_bytes_i[4:3]};

  assign is_key = opcode_i == cvp_regs::OpcodeKey;
  assign is_decrypt = opcode_i == cvp_regs::OpcodeDecrypt;
  assign whole_key = req_last_i && !req_first_i && beats_q == 3'd3 && req_bytes_i[2];

  assign found = searching_q && deranged;
  assign seek = searching_q && !deranged;
  assign give_up = seek && steps_q == MaxSteps;
  assign setup_step = setup_q && steps_q != SetupSteps;

  assign req_ready_o = !seek && !setup_step;
  assign take = req_valid_i && req_ready_o;
  assign take_key = take && is_key;
  assign take_word = take && !is_key && req_bytes_i[2];

  assign stream = lfsr_q[31:0];
  assign feedback = stream ^ lfsr_q[2+:32] ^ lfsr_q[27+:32] ^ lfsr_q[29+:32];
  assign unmasked = word_q ^ stream;
  assign ciphertext = is_decrypt ? word_q : permuted ^ stream;
  assign direction = setup_step ? stream[31:1] : found ? ciphertext[31:1] : direction_q;

  assign rsp_valid_o = held_q && req_ready_o;
  assign rsp_data_o = !searching_q ? unmasked : is_decrypt ? restored : ciphertext;
  // The LFSR is zero only if the key was.
  assign rsp_refused_o = bad_key_q || setup_q && lfsr_q == '0;

  d_permuter u_permuter (
      .clk_i,
      .clear_i(take_key || give_up),
      .step_i(take_word || seek || setup_step),
      .up_i(direction),
      .deranged_o(deranged),
      .forward_i(word_q),
      .forward_o(permuted),
      .backward_i(unmasked),
      .backward_o(restored)
  );

  always_ff @(posedge clk_i) begin
    direction_q <= direction;
    if (take_key || setup_step || rsp_valid_o && has_bytes_q) begin
      lfsr_q <= {take_key ? req_data_i : feedback, lfsr_q[127:32]};
    end
    if (take) begin
      beats_q <= req_first_i ? 3'd1 : beats_q + 3'(!beats_q[2]);
      word_q <= req_data_i;
      has_bytes_q <= !is_key && req_bytes_i[2:0] != '0;
      bad_key_q <= is_key && req_last_i && !whole_key;
      steps_q <= 7'(take_word);
    end else if (!req_ready_o) begin
      steps_q <= steps_q + 7'd1;
    end

    if (!rst_ni || abort_i) begin
      {held_q, searching_q, setup_q} <= '0;
    end else if (req_ready_o) begin
      held_q <= take;
      searching_q <= take_word;
      setup_q <= take_key && whole_key;
    end
  end
endmodule
