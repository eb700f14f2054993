// What E0's set-up keeps: the key, and one register that holds the IV until the LFSRs have taken
// it in and then collects their output, Z.
module e0_key_store (
    input  logic         clk_i,
    input  logic         write_key_i,
    input  logic         write_iv_i,
    input  logic [ 31:0] word_i,
    input  logic         feed_i,
    input  logic [  5:0] step_i,
    output logic [  3:0] input_o,     // while feeding, bit step_i of each LFSR's input word
    input  logic         record_i,
    input  logic         bit_i,
    output logic [127:0] z_o          // ends with bit_i
);
  logic [127:0] key_q;
  logic [126:0] buffer_q;
  logic [47:0] address;
  logic [25:0] clock;
  logic [63:0] word1, word2, word3, word4;

  // Every fourth byte of the key.
  function automatic logic [31:0] column(input logic [127:0] key, input int n);
    column = {key[8*n+96+:8], key[8*n+64+:8], key[8*n+32+:8], key[8*n+:8]};
  endfunction

  assign {clock, address} = buffer_q[73:0];
  assign word1 = 64'({address[16+:8], clock[8+:8], column(key_q, 0), clock[24]});
  assign word2 = 64'({address[24+:8], address[0+:8], column(key_q, 1), clock[3:0], 3'b001});
  assign word3 = 64'({address[32+:8], clock[16+:8], column(key_q, 2), clock[25]});
  assign word4 = 64'({address[40+:8], address[8+:8], column(key_q, 3), clock[7:4], 3'b111});
  assign input_o = feed_i ? {word4[step_i], word3[step_i], word2[step_i], word1[step_i]} : '0;
  assign z_o = {bit_i, buffer_q};

  always_ff @(posedge clk_i) begin
    if (write_key_i) key_q <= {word_i, key_q[127:32]};
    if (write_iv_i) buffer_q[95:0] <= {word_i, buffer_q[95:32]};
    else if (record_i) buffer_q <= z_o[127:1];
  end
endmodule
