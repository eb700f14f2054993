// The sponge operations, which share the S-box's ports. One is asked for at a time, and held until
// done_o. An operation that needs a shuffle spends a clock asking for it, and resumes afterwards.
module spritz_sponge (
    input  logic       clk_i,
    input  logic       clear_i,    // drop the operation under way
    input  logic       init_i,
    input  logic       stop_i,
    input  logic       absorb_i,
    input  logic [7:0] byte_i,
    input  logic       squeeze_i,  // one byte, which comes three clocks after done_o
    output logic       done_o,
    output logic [7:0] z_o
);
  localparam logic [10:0] LastOfWhip = 11'd1025;  // 512 updates, one to drain and one for w
  localparam logic [2:0] LastWhip = 3'd5;

  logic [2:0] phase_q;  // 0, or the shuffle's whip, crush, whip, crush and whip
  logic [10:0] count_q;
  logic [7:0] a_q;
  logic resume_q;  // a shuffle came between a byte's nibbles
  logic shuffling, whipping, crushing, counted, start_shuffle;
  logic has_room, absorbing, splits, dripping;
  logic [6:2] stage;

  assign shuffling = phase_q != '0;
  assign whipping = phase_q[0];
  assign crushing = shuffling && !whipping;
  assign counted = whipping ? count_q == LastOfWhip : &count_q[5:0];

  assign has_room = !shuffling && !a_q[7];
  assign absorbing = absorb_i && has_room;
  assign splits = &a_q[6:0];
  assign dripping = squeeze_i && !shuffling && a_q == '0;
  assign start_shuffle = !shuffling &&
      ((stop_i || absorb_i) && a_q[7] || absorb_i && splits || squeeze_i && a_q != '0);
  assign done_o = init_i && counted || stop_i && has_room || absorbing && !splits ||
      dripping && stage[3];

  logic [3:0] write;
  logic [7:0] b1, b2, v, s0, s1, s2, s3;
  logic [15:0] swap_address, swap_data;
  logic [23:0] drip_address;
  logic [31:0] read_address, write_address, write_data;
  logic unused;

  assign unused = ^stage[6:4];
  assign b1 = {4'h8, resume_q ? byte_i[7:4] : byte_i[3:0]};
  assign b2 = {4'h8, byte_i[7:4]};
  assign v = {1'b0, count_q[5:0], 1'b0};
  assign read_address = crushing ? {~(v | 8'd1), v | 8'd1, ~v, v} :
      {b2, absorbing ? {a_q + 8'd1, b1, a_q} : drip_address};

  // Ports 0 and 1 do one swap, and ports 2 and 3 another.
  always_comb begin
    write_address = read_address;
    write_data = {s2, s3, s0, s1};
    if (init_i) begin
      write = '1;
      write_address = {4{count_q[5:0], 2'b0}} | 32'h03020100;
      write_data = write_address;
    end else if (crushing) begin
      write = {{2{s2 > s3}}, {2{s0 > s1}}};
    end else if (absorbing) begin
      write = {{2{!splits && !resume_q}}, 2'b11};
      // As a is below 128, the two swaps can meet only when the nibbles are equal.
      if (b1 == b2) write_data[23:16] = s0;
    end else begin
      write = {2'b0, {2{stage[3]}}};
      write_address[15:0] = swap_address;
      write_data[15:0] = swap_data;
    end
  end

  spritz_sbox u_sbox (
      .clk_i,
      .read_address_i(read_address),
      .read_data_o({s3, s2, s1, s0}),
      .write_i(write),
      .write_address_i(write_address),
      .write_data_i(write_data)
  );

  spritz_drip u_drip (
      .clk_i,
      .init_i,
      .update_i(whipping && !count_q[10] && !count_q[0]),
      .drip_i(dripping && stage[3:2] == '0),
      .widen_i(whipping && counted),
      .stage_o(stage),
      .read_address_o(drip_address),
      .read_data_i({s2, s1, s0}),
      .write_address_o(swap_address),
      .write_data_o(swap_data),
      .z_o
  );

  always_ff @(posedge clk_i) begin
    if (init_i || shuffling) a_q <= '0;
    else if (absorbing) a_q <= a_q + (splits || resume_q ? 8'd1 : 8'd2);
    else if (stop_i && has_room) a_q <= a_q + 8'd1;

    if (clear_i) begin
      phase_q  <= '0;
      count_q  <= '0;
      resume_q <= 1'b0;
    end else begin
      if (init_i || shuffling) count_q <= counted ? '0 : count_q + 11'd1;
      if (start_shuffle || shuffling && counted) begin
        phase_q <= phase_q == LastWhip ? '0 : phase_q + 3'd1;
      end
      if (absorbing) resume_q <= splits;
    end
  end
endmodule
