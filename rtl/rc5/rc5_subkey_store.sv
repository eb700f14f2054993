// The expanded key S. Its head, S[0] and S[1], is always at hand. The rest is in rows, each with the
// subkeys of one pass through the unrolled rounds. Key expansion uses it a word at a time.
module rc5_subkey_store #(
    parameter int Rows = 30,
    parameter int Columns = 2
) (
    input  logic                       clk_i,
    output logic [               63:0] head_o,
    input  logic [   $clog2(Rows)-1:0] row_i,
    output logic [     32*Columns-1:0] row_o,
    input  logic                       in_head_i,
    input  logic [$clog2(Columns)-1:0] column_i,
    output logic [               31:0] word_o,
    input  logic                       write_i,
    input  logic [               31:0] word_i
);
  logic [32*Columns-1:0] rows_q[Rows];

  assign row_o  = rows_q[row_i];
  assign word_o = in_head_i ? head_o[32*column_i[0]+:32] : row_o[32*column_i+:32];

  always_ff @(posedge clk_i) begin
    if (write_i && in_head_i) begin
      if (column_i[0]) head_o[63:32] <= word_i;
      else head_o[31:0] <= word_i;
    end else if (write_i) begin
      for (int n = 0; n < Columns; n++) begin
        if (column_i == $clog2(Columns)'(n)) rows_q[row_i][32*n+:32] <= word_i;
      end
    end
  end
endmodule
