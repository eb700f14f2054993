// D's derangement generator: a triangular network of two-state cells, with an up/down ring counter
// on each column. The one bit set in ring i switches the cell that exchanges line i with that line;
// bit i switches none. A second network, with its columns in reverse order, undoes the first.
module d_permuter (
    input  logic        clk_i,
    input  logic        clear_i,      // every counter to 0, which is a derangement
    input  logic        step_i,
    input  logic [31:1] up_i,
    output logic        deranged_o,
    input  logic [31:0] forward_i,
    output logic [31:0] forward_o,
    input  logic [31:0] backward_i,
    output logic [31:0] backward_o
);
  // A column's cells. At most one is switched, so line i gathers from them by AND and OR.
  function automatic logic [31:0] exchange(input logic [31:0] lines, input logic [31:0] ring,
                                           input int i);
    logic [31:0] crossed;
    crossed  = lines & ~ring | ring & {32{lines[i]}};
    exchange = crossed & ~(32'd1 << i) | 32'(|(lines & ring)) << i;
  endfunction

  for (genvar i = 1; i < 32; i++) begin : g_column
    logic [i:0] ring_q;
    logic [31:0] forward_in, forward, backward_in, backward;
    logic [31:0] moved_in, moved;  // the lines that the columns so far exchange

    if (i == 1) begin : g_first
      assign forward_in = forward_i;
      assign moved_in   = '0;
    end else begin : g_later
      assign forward_in = g_column[i-1].forward;
      assign moved_in   = g_column[i-1].moved;
    end
    if (i == 31) begin : g_last
      assign backward_in = backward_i;
    end else begin : g_earlier
      assign backward_in = g_column[i+1].backward;
    end

    assign forward = exchange(forward_in, 32'(ring_q), i);
    assign backward = exchange(backward_in, 32'(ring_q), i);
    assign moved = moved_in | 32'(ring_q) ^ 32'd1 << i;

    always_ff @(posedge clk_i) begin
      if (clear_i) ring_q <= 1;
      else if (step_i) ring_q <= up_i[i] ? {ring_q[i-1:0], ring_q[i]} : {ring_q[0], ring_q[i:1]};
    end
  end

  assign deranged_o = &g_column[31].moved;  // the paper's equation (3)
  assign forward_o  = g_column[31].forward;
  assign backward_o = g_column[1].backward;
endmodule
