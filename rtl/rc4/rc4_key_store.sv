// The K-box: takes a key of 1 to 256 bytes a word at a time, then reads it round and round through
// one or two ports.
module rc4_key_store #(
    parameter int Reads = 1
) (
    input  logic               clk_i,
    input  logic               write_i,
    input  logic               first_i,
    input  logic [       31:0] word_i,
    input  logic [        2:0] bytes_i,
    output logic               bad_length_o,
    input  logic               advance_i,     // key_o is used in this clock
    output logic [8*Reads-1:0] key_o
);
  logic [31:0] words_q[64];
  logic [8:0] length_q, offset;
  logic [7:0] index1_q, index2, index3, last;

  assign offset = first_i ? '0 : length_q;
  assign bad_length_o = length_q == '0 || length_q > 9'd256;
  assign last = length_q[7:0] - 8'd1;
  assign index2 = index1_q == last ? '0 : index1_q + 8'd1;
  assign index3 = index2 == last ? '0 : index2 + 8'd1;
  assign key_o[7:0] = words_q[index1_q[7:2]][{index1_q[1:0], 3'b0}+:8];
  if (Reads == 2) begin : g_second_port
    assign key_o[15:8] = words_q[index2[7:2]][{index2[1:0], 3'b0}+:8];
  end

  always_ff @(posedge clk_i) begin
    if (write_i) begin
      words_q[offset[7:2]] <= word_i;
      length_q <= offset[8] ? '1 : offset + 9'(bytes_i);
      index1_q <= '0;
    end else if (advance_i) begin
      index1_q <= Reads == 2 ? index3 : index2;
    end
  end
endmodule
