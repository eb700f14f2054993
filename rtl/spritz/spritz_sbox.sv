// The permutation as 256 registers, with four read ports and four write ports. Port 0 is the lowest
// byte of each vector. Where writes meet, the higher port wins.
module spritz_sbox (
    input  logic        clk_i,
    input  logic [31:0] read_address_i,
    output logic [31:0] read_data_o,
    input  logic [ 3:0] write_i,
    input  logic [31:0] write_address_i,
    input  logic [31:0] write_data_i
);
  logic [7:0] s_q[256];

  for (genvar n = 0; n < 4; n++) begin : g_read
    assign read_data_o[8*n+:8] = s_q[read_address_i[8*n+:8]];
  end

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < 4; n++) begin
      if (write_i[n]) s_q[write_address_i[8*n+:8]] <= write_data_i[8*n+:8];
    end
  end
endmodule
