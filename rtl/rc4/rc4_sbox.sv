// The S-box as 256 registers, with a multiplexer for each read port and a decoder for each write
// port. Where writes meet, the higher port wins.
//
// All read ports are alike. Those whose address comes from another's data in the same clock are
// grouped as late, because one vector of both would look like a combinational loop.
module rc4_sbox #(
    parameter int EarlyReads = 2,
    parameter int LateReads  = 1,
    parameter int Writes     = 2
) (
    input  logic                    clk_i,
    input  logic                    fill_i,           // S[n] = n
    input  logic [8*EarlyReads-1:0] early_address_i,
    output logic [8*EarlyReads-1:0] early_data_o,
    input  logic [ 8*LateReads-1:0] late_address_i,
    output logic [ 8*LateReads-1:0] late_data_o,
    input  logic [      Writes-1:0] write_i,
    input  logic [    8*Writes-1:0] write_address_i,
    input  logic [    8*Writes-1:0] write_data_i
);
  logic [7:0] s_q[256];

  for (genvar n = 0; n < EarlyReads; n++) begin : g_early
    assign early_data_o[8*n+:8] = s_q[early_address_i[8*n+:8]];
  end
  for (genvar n = 0; n < LateReads; n++) begin : g_late
    assign late_data_o[8*n+:8] = s_q[late_address_i[8*n+:8]];
  end

  always_ff @(posedge clk_i) begin
    if (fill_i) begin
      for (int n = 0; n < 256; n++) s_q[n] <= 8'(n);
    end else begin
      for (int n = 0; n < Writes; n++) begin
        if (write_i[n]) s_q[write_address_i[8*n+:8]] <= write_data_i[8*n+:8];
      end
    end
  end
endmodule
