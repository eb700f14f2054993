// Phelix's working key and nonce, and the two key words that each step takes from them.
module phelix_key_store (
    input logic        clk_i,
    input logic        write_key_i,
    input logic        write_nonce_i,
    input logic [ 2:0] index_i,
    input logic [31:0] word_i,
    input logic [ 5:0] length_i,       // of the key so far
    input logic [ 3:0] tag_bytes_i,    // modulo 16

    input  logic         mix_i,         // one round of the key mixing
    output logic [159:0] to_mix_o,
    input  logic [127:0] mixed_i,
    output logic [159:0] start_o,       // the first strands, while the nonce's last word is written

    input  logic [31:0] step_i,
    output logic [31:0] first_key_o,
    output logic [31:0] second_key_o
);
  logic [255:0] key_q;
  logic [127:0] nonce_q, nonce_d;
  logic [5:0] key_bytes_q;
  logic [31:0] nonce_word, expanded, lengths;

  assign nonce_d = {word_i, nonce_q[127:32]};
  assign to_mix_o = {32'(key_bytes_q) | 32'd64, key_q[127:0]};
  assign start_o = key_q[255:96] ^ 160'(nonce_d);

  assign nonce_word = nonce_q[{step_i[1:0], 5'b0}+:32];
  assign expanded = step_i[2] ? 32'(step_i[1:0]) - nonce_word : nonce_word;
  assign lengths = step_i[1:0] == 2'd1 ? 32'({tag_bytes_i, 3'b0, key_bytes_q, 2'b0}) : '0;
  assign first_key_o = key_q[{step_i[2:0], 5'b0}+:32];
  assign second_key_o = key_q[{!step_i[2], step_i[1:0], 5'b0}+:32] + expanded + lengths + step_i;

  always_ff @(posedge clk_i) begin
    if (write_nonce_i) nonce_q <= nonce_d;
    if (write_key_i) begin
      key_bytes_q <= length_i;
      for (int n = 0; n < 8; n++) begin
        if (index_i == 3'(n)) key_q[32*n+:32] <= word_i;
        else if (index_i == '0) key_q[32*n+:32] <= '0;
      end
    end else if (mix_i) begin
      key_q <= {key_q[127:0], key_q[255:128] ^ mixed_i};
    end
  end
endmodule
