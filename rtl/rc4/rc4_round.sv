// One round of RC4 in one clock, over two read ports and two write ports of an S-box. The writes
// go to the addresses that were read, with the data exchanged.
module rc4_round (
    input  logic       clk_i,
    input  logic       start_i,   // the key schedule's indices
    input  logic       rewind_i,  // the key stream's
    input  logic       step_i,
    input  logic [7:0] key_i,
    output logic [7:0] i_o,
    input  logic [7:0] at_i_i,
    output logic [7:0] j_o,
    input  logic [7:0] at_j_i,
    output logic [7:0] t_o        // where the last step's byte of key stream is
);
  logic [7:0] j_q;

  assign j_o = j_q + key_i + at_i_i;

  always_ff @(posedge clk_i) begin
    if (start_i || rewind_i) begin
      i_o <= 8'(rewind_i);
      j_q <= '0;
    end else if (step_i) begin
      i_o <= i_o + 8'd1;
      j_q <= j_o;
      t_o <= at_i_i + at_j_i;
    end
  end
endmodule
