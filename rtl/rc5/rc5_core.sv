// The cores of "Design and Analysis of Various Models of RC5-192 Embedded Information Security
// Algorithm": a block passes through Unroll rounds each clock, with no pipeline between them.
// Encryption and decryption have rounds of their own, and share the block register and the subkeys.
//
// The next block enters during a block's last pass, so a block takes rounds / Unroll clocks. A key
// selects ECB, and an IV after it counter mode.
module rc5_core #(
    parameter int Unroll = 1,
    parameter int MaxRounds = 30  // a multiple of Unroll
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        active_i,
    input  logic        abort_i,
    input  logic [ 4:0] opcode_i,
    input  logic [31:0] param_i,
    input  logic        req_valid_i,
    output logic        req_ready_o,
    input  logic [63:0] req_data_i,
    input  logic [ 4:0] req_bytes_i,
    input  logic        req_first_i,
    input  logic        req_last_i,
    output logic        rsp_valid_o,
    output logic [63:0] rsp_data_o,
    output logic        rsp_refused_o
);
  localparam int MaxPasses = MaxRounds / Unroll;
  localparam int Rows = MaxPasses > 1 ? MaxPasses : 2;  // An index needs at least one bit.
  localparam int RowBits = $clog2(Rows);
  localparam int Columns = 2 * Unroll;

  logic unused;
  assign unused = ^{active_i, req_bytes_i[4]};

  logic take, take_key, take_iv, take_block, key_full, good_rounds, bad_key, bad_iv, bad_block;
  logic expand, expanding_q, expanded, in_head, last_key_word;
  logic [RowBits-1:0] last_row_d, last_row_q, row_q, expander_row;
  logic [$clog2(Columns)-1:0] column;
  logic [31:0] old_subkey, new_subkey, old_key_word, new_key_word;
  logic [63:0] head;
  logic [32*Columns-1:0] subkeys;

  logic counting_q, inverse, running_q, last_pass, bad_block_q;
  logic [63:0] counter_q, source, block_q, text_q, result_q;
  logic [31:0] a, b;

  assign req_ready_o = !expanding_q && (!running_q || last_pass);
  assign take = req_valid_i && req_ready_o;
  assign take_key = take && opcode_i == cvp_regs::OpcodeKey;
  assign take_iv = take && opcode_i == cvp_regs::OpcodeIv;
  assign take_block = take && !take_key && !take_iv;

  always_comb begin
    good_rounds = 1'b0;
    last_row_d  = '0;
    for (int n = 0; n < MaxPasses; n++) begin
      if (param_i == (n + 1) * Unroll) {good_rounds, last_row_d} = {1'b1, RowBits'(n)};
    end
  end

  assign bad_key = take_key && (key_full || !good_rounds);
  assign bad_iv = take_iv && !(req_first_i && req_last_i && req_bytes_i[3]);
  assign bad_block = !counting_q && req_bytes_i[2:0] != '0;
  assign expand = take_key && req_last_i && !bad_key;

  rc5_key_store u_key (
      .clk_i,
      .load_i(take_key),
      .first_i(req_first_i),
      .beat_i(req_data_i),
      .bytes_i(req_bytes_i[3:0]),
      .full_o(key_full),
      .replace_i(expanding_q),
      .word_i(new_key_word),
      .word_o(old_key_word),
      .last_o(last_key_word)
  );

  rc5_subkey_store #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_subkeys (
      .clk_i,
      .head_o(head),
      .row_i(expanding_q ? expander_row : row_q),
      .row_o(subkeys),
      .in_head_i(in_head),
      .column_i(column),
      .word_o(old_subkey),
      .write_i(expanding_q),
      .word_i(new_subkey)
  );

  rc5_expander #(
      .Rows(Rows),
      .Columns(Columns)
  ) u_expander (
      .clk_i,
      .start_i(expand),
      .step_i(expanding_q),
      .done_o(expanded),
      .last_row_i(last_row_q),
      .in_head_o(in_head),
      .row_o(expander_row),
      .column_o(column),
      .subkey_i(old_subkey),
      .subkey_o(new_subkey),
      .last_key_word_i(last_key_word),
      .key_word_i(old_key_word),
      .key_word_o(new_key_word)
  );

  assign inverse = opcode_i == cvp_regs::OpcodeDecrypt && !counting_q;
  assign last_pass = row_q == (inverse ? '0 : last_row_q);
  assign source = counting_q ? counter_q : req_data_i;
  assign rsp_data_o = inverse ? {result_q[63:32] - head[63:32], result_q[31:0] - head[31:0]} :
      result_q;

  always_comb begin
    {b, a} = block_q;
    if (inverse) begin
      for (int n = Unroll - 1; n >= 0; n--) begin
        b = rc5_pkg::decrypt_half(b, a, subkeys[64*n+32+:32]);
        a = rc5_pkg::decrypt_half(a, b, subkeys[64*n+:32]);
      end
    end else begin
      for (int n = 0; n < Unroll; n++) begin
        a = rc5_pkg::encrypt_half(a, b, subkeys[64*n+:32]);
        b = rc5_pkg::encrypt_half(b, a, subkeys[64*n+32+:32]);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (expand) {last_row_q, counting_q} <= {last_row_d, 1'b0};
    if (take_iv) {counter_q, counting_q} <= {req_data_i, 1'b1};
    if (take_block) begin
      block_q <= inverse ? req_data_i : {source[63:32] + head[63:32], source[31:0] + head[31:0]};
      text_q <= counting_q ? req_data_i : '0;
      row_q <= inverse ? last_row_q : '0;
      bad_block_q <= bad_block;
      if (req_bytes_i[3:0] != '0) counter_q <= counter_q + 64'd1;
    end else if (running_q && !last_pass) begin
      block_q <= {b, a};
      row_q   <= inverse ? row_q - 1'b1 : row_q + 1'b1;
    end
    if (running_q && last_pass) result_q <= {b, a} ^ text_q;
    rsp_refused_o <= bad_key || bad_iv || running_q && bad_block_q;

    if (!rst_ni || abort_i) begin
      {expanding_q, running_q, rsp_valid_o} <= '0;
    end else begin
      expanding_q <= expand || expanding_q && !expanded;
      running_q   <= take_block || running_q && !last_pass;
      rsp_valid_o <= take_key && !expand || expanded || take_iv || running_q && last_pass;
    end
  end
endmodule
