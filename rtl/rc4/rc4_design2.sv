// Design 2 of "High-Performance Hardware Implementation for RC4 Stream Cipher": two rounds
// unrolled and a two-stage pipeline, for two bytes a clock. Stage 1 swaps; stage 2 reads the bytes.
//
// A beat goes through as two halves of two bytes. An odd length leaves a spare byte of key stream,
// which the next job uses first. The key schedule fills the S-box in one clock and then does
// KsaRounds rounds in each.
module rc4_design2 #(
    parameter int KsaRounds = 1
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
  logic unused;
  assign unused = ^{active_i, param_i, req_bytes_i[4:3]};

  logic is_key, take_key, take_data, fill, scheduling_q, scheduled, bad_length;
  logic [7:0] key1, key2, i, z1, z2;

  logic high_half_q;  // stage 1 has a beat's second half
  logic [1:0] half_bytes, high_bytes_q;
  logic spare_q, swap;

  logic swapped_q, had_spare_q, answer_q;  // stage 2
  logic [7:0] spare_byte_q;
  logic [15:0] stream;
  logic [31:0] data_q;

  assign is_key = opcode_i == cvp_regs::OpcodeKey;
  assign req_ready_o = !scheduling_q && !high_half_q;
  assign take_key = req_valid_i && req_ready_o && is_key;
  assign take_data = req_valid_i && req_ready_o && !is_key;
  assign fill = take_key && req_last_i;
  assign scheduled = scheduling_q && i == 8'(256 - KsaRounds);

  assign half_bytes = high_half_q ? high_bytes_q : !take_data ? '0 :
      req_bytes_i[2:0] > 3'd2 ? 2'd2 : req_bytes_i[1:0];
  assign swap = half_bytes > 2'(spare_q);
  assign stream = had_spare_q ? {z1, spare_byte_q} : {z2, z1};

  assign rsp_valid_o = answer_q;
  assign rsp_data_o = data_q ^ {stream, 16'b0};
  assign rsp_refused_o = is_key && bad_length;

  rc4_key_store u_key (
      .clk_i,
      .write_i(take_key),
      .first_i(req_first_i),
      .word_i(req_data_i),
      .bytes_i(req_bytes_i[2:0]),
      .bad_length_o(bad_length),
      .advance_i(scheduling_q ? 2'(KsaRounds) : '0),
      .key1_o(key1),
      .key2_o(key2)
  );

  rc4_double_round u_rounds (
      .clk_i,
      .fill_i(fill),
      .rewind_i(scheduled),
      .first_i(scheduling_q || swap),
      .second_i(!scheduling_q || KsaRounds == 2),
      .key1_i(scheduling_q ? key1 : '0),
      .key2_i(scheduling_q && KsaRounds == 2 ? key2 : '0),
      .i_o(i),
      .z1_o(z1),
      .z2_o(z2)
  );

  always_ff @(posedge clk_i) begin
    if (take_data) begin
      data_q <= req_data_i;
      high_bytes_q <= req_bytes_i[2:0] > 3'd2 ? req_bytes_i[1:0] - 2'd2 : '0;
    end else if (high_half_q) begin
      data_q[15:0] <= data_q[15:0] ^ stream;
    end
    spare_q <= !fill && (spare_q ^ half_bytes[0]);
    had_spare_q <= spare_q;
    swapped_q <= swap;
    if (swapped_q) spare_byte_q <= z2;

    if (!rst_ni || abort_i) begin
      {scheduling_q, high_half_q, answer_q} <= '0;
    end else begin
      scheduling_q <= fill || scheduling_q && !scheduled;
      high_half_q <= take_data;
      answer_q <= high_half_q || scheduled || take_key && !req_last_i;
    end
  end
endmodule
