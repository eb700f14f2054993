// A queue of beats. Its user never pushes when it is full or pops when it is empty.
module cvp_fifo #(
    parameter int Width = 32,
    parameter int Depth = 8    // a power of two, 2 to 16
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             push_i,
    input  logic [Width-1:0] data_i,
    input  logic             pop_i,
    output logic [Width-1:0] data_o,
    output logic [      4:0] level_o
);
  logic [Width-1:0] beats_q[Depth];
  logic [$clog2(Depth)-1:0] head_q, tail_q;

  assign data_o = beats_q[head_q];

  always_ff @(posedge clk_i) begin
    if (push_i) beats_q[tail_q] <= data_i;
    if (clear_i) begin
      head_q  <= '0;
      tail_q  <= '0;
      level_o <= '0;
    end else begin
      if (push_i) tail_q <= tail_q + 1'b1;
      if (pop_i) head_q <= head_q + 1'b1;
      level_o <= level_o + 5'(push_i) - 5'(pop_i);
    end
  end
endmodule
