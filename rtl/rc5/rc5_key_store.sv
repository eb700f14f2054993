// The array L: takes a key of up to 32 bytes, two words at a time, and then offers its words round
// and round, each to be replaced. An empty key is one word of zeros.
module rc5_key_store (
    input  logic        clk_i,
    input  logic        load_i,
    input  logic        first_i,
    input  logic [63:0] beat_i,
    input  logic [ 3:0] bytes_i,
    output logic        full_o,     // this beat does not fit
    input  logic        replace_i,
    input  logic [31:0] word_i,
    output logic [31:0] word_o,
    output logic        last_o
);
  logic [31:0] even_q[4], odd_q[4];
  logic [2:0] beats_q, beat, index_q, last_q;
  logic [1:0] pair;

  assign beat = first_i ? '0 : beats_q;
  assign full_o = beat[2];
  assign pair = replace_i ? index_q[2:1] : beat[1:0];
  assign word_o = index_q[0] ? odd_q[index_q[2:1]] : even_q[index_q[2:1]];
  assign last_o = index_q == last_q;

  always_ff @(posedge clk_i) begin
    if (load_i || replace_i && !index_q[0]) even_q[pair] <= replace_i ? word_i : beat_i[31:0];
    if (load_i || replace_i && index_q[0]) odd_q[pair] <= replace_i ? word_i : beat_i[63:32];
    if (load_i) begin
      beats_q <= full_o ? beat : beat + 3'd1;
      last_q  <= {beat[1:0], bytes_i > 4'd4};
      index_q <= '0;
    end else if (replace_i) begin
      index_q <= last_o ? '0 : index_q + 3'd1;
    end
  end
endmodule
