// Depth registers in a row, or a wire if there are none.
module rabbit_delay #(
    parameter int Width = 1,
    parameter int Depth = 1
) (
    input  logic             clk_i,
    input  logic             enable_i,
    input  logic [Width-1:0] d_i,
    output logic [Width-1:0] q_o
);
  if (Depth == 0) begin : g_wire
    logic unused;
    assign unused = ^{clk_i, enable_i};
    assign q_o = d_i;
  end else begin : g_registers
    (* mem2reg *) logic [Width-1:0] stage_q[Depth];
    assign q_o = stage_q[Depth-1];
    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        for (int n = Depth - 1; n > 0; n--) stage_q[n] <= stage_q[n-1];
        stage_q[0] <= d_i;
      end
    end
  end
endmodule
