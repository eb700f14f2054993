// The state variables of the direct and interleaved forms: eight g blocks and their adders, in a
// loop of Streams registers. What enters in one clock is at x_o again Streams clocks later.
//
// When interleaved, words 4 to 7 enter their g blocks a clock after words 0 to 3, beside the next
// stream's words 0 to 3. The early half waits in one more register: the paper's h block.
module rabbit_next_state #(
    parameter int Streams = 1,
    parameter int Interleaved = 0
) (
    input  logic         clk_i,
    input  logic         enable_i,
    input  logic         iterate_i,
    input  logic [255:0] c_i,        // when interleaved, the upper half comes a clock later
    input  logic [255:0] kept_i,     // the next x, unless iterate_i
    output logic [255:0] x_o
);
  logic iterate_late, iterated;
  logic [127:0] upper_late;
  (* mem2reg *) logic [31:0] g[8];

  rabbit_delay #(.Width(129), .Depth(Interleaved)) u_late (
      .clk_i,
      .enable_i,
      .d_i({iterate_i, kept_i[255:128]}),
      .q_o({iterate_late, upper_late})
  );
  rabbit_delay #(.Width(1), .Depth(Streams - 1)) u_iterated (
      .clk_i,
      .enable_i,
      .d_i(iterate_i),
      .q_o(iterated)
  );

  for (genvar j = 0; j < 8; j++) begin : g_word
    localparam int Late = j >= 4 ? Interleaved : 0;
    logic [31:0] x_q;

    rabbit_g #(.Registers(Streams - 1 - Late)) u_g (
        .clk_i,
        .enable_i,
        .iterate_i(Late != 0 ? iterate_late : iterate_i),
        .x_i(Late != 0 ? upper_late[32*(j%4)+:32] : x_q),
        .c_i(c_i[32*j+:32]),
        .kept_i(Late != 0 ? upper_late[32*(j%4)+:32] : kept_i[32*j+:32]),
        .g_o(g[j])
    );

    assign x_o[32*j+:32] = x_q;
    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        x_q <= iterated ? rabbit_pkg::combine(j % 2 == 1, g[j], g[(j+7)%8], g[(j+6)%8]) : g[j];
      end
    end
  end
endmodule
